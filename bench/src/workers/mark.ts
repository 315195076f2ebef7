export { mark as default } from "../payloads.js";
