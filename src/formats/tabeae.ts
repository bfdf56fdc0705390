import { z } from "zod";
import type { Document } from "../document/document.js";
import { eventsOf, unlinked } from "../document/merge.js";
import { validate } from "../validation.js";
import { offset, TokenText } from "./tokens.js";

const recordShape = z.object({
  id: z.union([z.string(), z.number()]),
  context: z.array(z.string()),
  events: z.array(
    z.object({
      event_type: z.string(),
      trigger: z.tuple([offset, offset], z.unknown()),
      args: z.array(z.tuple([offset, offset, z.string(), z.string()], z.unknown())),
    }),
  ),
});

/** One of TabEAE's windows: some of a text's events, with the words around them. */
export function fromTabEae(value: unknown): Document {
  const record = validate(recordShape, value);
  const tokens = TokenText.joined(record.context);
  const mentions = record.events.map(({ event_type: type, trigger, args }) => ({
    type,
    trigger: tokens.span(trigger[0], trigger[1], `the trigger of ${type}`),
    arguments: args.map(([start, end, , role]) => ({ role, ...tokens.span(start, end, `the argument ${role}`) })),
  }));
  return {
    id: String(record.id),
    text: tokens.text,
    annotated: ["arguments"],
    entities: [],
    events: eventsOf(unlinked(mentions)),
  };
}
