// A schema written in TypeScript types the results. The type checker runs this file's @ts-expect-error lines as tests.
//   tsx examples/typed-schema.ts LABELLED.jsonl OUT
import { defineSchema, loadExtractor, readDocuments } from "docevents";
import { train } from "docevents/training";

const schema = defineSchema({
  eventTypes: [
    { name: "Acquisition", template: "{Buyer} bought {Target} for {Price}" },
    { name: "Resignation", roles: ["Person", "Company"] },
  ],
});

const [labelled, out] = process.argv.slice(2);
await train({ train: await readDocuments(labelled), schema, out });

const extractor = await loadExtractor(out, { schema });
const { events } = await extractor.extract("Norvik bought Halden Foods for $40 million.");
for (const event of events) {
  if (event.type === "Acquisition") {
    console.log(event.arguments.find(({ role }) => role === "Buyer")?.text);
    // @ts-expect-error An acquisition has no such role.
    event.arguments.find(({ role }) => role === "Person");
  }
  // @ts-expect-error The schema has no such type.
  if (event.type === "Merger") break;
}
