import { workerData } from "node:worker_threads";
import { expose } from "comlink";
import echo from "./echo.js";

expose(echo, workerData);
