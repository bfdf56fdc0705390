import { findModel } from "../extractor/load.js";
import { printable } from "./terminal.js";

export async function schemaCommand({ model, json }: { model: string; json?: boolean }): Promise<void> {
  const { schema } = (await findModel(model)).config;
  const lines = [
    `${schema.eventTypes.length} event types, with their roles:`,
    ...schema.eventTypes.map(({ name, roles }) => `  ${printable(`${name}: ${roles.join(", ")}`)}`),
    printable(`${schema.entityTypes.length} entity types: ${schema.entityTypes.join(", ")}`),
  ];
  console.log(json ? JSON.stringify(schema, null, 2) : lines.join("\n"));
}
