export * from "./detach.js";
export * from "./holdings.js";
export * from "./rented.js";
export * from "./renters.js";
export * from "./stats.js";
