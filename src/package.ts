import { createRequire } from "node:module";

export const { version: VERSION, description: DESCRIPTION }: Record<string, string> = createRequire(import.meta.url)(
  "../package.json",
);
