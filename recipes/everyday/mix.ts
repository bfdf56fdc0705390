// Writes the data of news-base's last stage: both train splits, and WikiEvents' arguments twice more.
//   tsx recipes/everyday/mix.ts WIKIEVENTS_TRAIN EVERYDAY_TRAIN > FILE
import { type Document, mentionsOf } from "../../src/document/document.js";
import { jsonLine } from "../../src/formats/source.js";
import { readDocuments } from "../../src/index.js";

/** With no entities to learn from, the tagger skips the document. */
const argumentsAlone = (document: Document): Document => ({
  ...document,
  annotated: ["arguments"],
  entities: [],
  events: document.events.map((event) => ({
    ...event,
    arguments: [],
    mentions: event.mentions.map((mention) => ({
      ...mention,
      arguments: mention.arguments.map((argument) => ({ ...argument, entity: undefined })),
    })),
  })),
});

const [wikiEvents, everyday] = await Promise.all(process.argv.slice(2).map((path) => readDocuments(path)));
const again = wikiEvents.filter((document) => mentionsOf(document).length > 0).map(argumentsAlone);
for (const document of [...wikiEvents, ...again, ...again, ...everyday]) process.stdout.write(jsonLine(document));
