export type { Storage } from "../models/stored.js";
export type { Progress } from "./loop.js";
export type { SettingsInput } from "./settings.js";
export { type TrainOptions, train } from "./train.js";
