// npm run bench -- DATA_FOLDER [SECTION...]    docs/speed.md says what the folder holds and what each section measures.
import { availableParallelism, cpus } from "node:os";
import { engine } from "./engine.js";
import { generation } from "./generation.js";
import { interfaces } from "./interfaces.js";
import { paper } from "./paper.js";
import { scale } from "./scale.js";
import { training } from "./training.js";

const SECTIONS: Record<string, (data: string) => Promise<void>> = {
  training,
  paper,
  engine,
  interfaces,
  scale,
  generation,
};

const [data, ...wanted] = process.argv.slice(2);
if (!data || wanted.some((name) => !(name in SECTIONS))) {
  console.error(`Usage: npm run bench -- DATA_FOLDER [${Object.keys(SECTIONS).join("|")} ...]`);
  process.exit(1);
}
console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}`);
for (const name of wanted.length > 0 ? wanted : Object.keys(SECTIONS)) await SECTIONS[name](data);
