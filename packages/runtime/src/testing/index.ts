export { createTestSystem, type Probe, type TestSystem } from "./test-system.js";
