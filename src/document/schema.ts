import { z } from "zod";
import { InputError, quote } from "../errors.js";
import { type Document, statementsOf } from "./document.js";

export interface EventType {
  name: string;
  roles: string[];
  /** A sentence that names each role once, in braces: "{Attacker} attacked {Target} in {Place}". */
  template: string;
  /** For some of its roles, the only entity types that can fill them. "EVENT" stands for words that name one. */
  accepts?: Record<string, string[]>;
}

export interface Schema {
  entityTypes: string[];
  eventTypes: EventType[];
}

/** Splits a template into its text (even indices) and its roles (odd indices). */
export function templateParts(template: string): string[] {
  return template.split(/\{([^{}]+)\}/);
}

const rolesIn = (template: string): string[] => templateParts(template).filter((_, index) => index % 2 === 1);
const templateFor = (roles: readonly string[]): string => roles.map((role) => `{${role}}`).join(", ");
const distinct = (names: readonly string[]): string[] => [...new Set(names)].sort();

const name = z.string().min(1);
const eventTypeShape = z
  .strictObject({
    name,
    roles: z.array(name).optional(),
    template: z.string().optional(),
    accepts: z.record(name, z.array(name)).optional(),
  })
  .transform(({ name, roles, template = templateFor(roles ?? []), accepts }) => ({
    name,
    roles: roles ?? rolesIn(template),
    template,
    ...(accepts && { accepts }),
  }))
  .refine(
    ({ roles, template }) => String(distinct(roles)) === String(rolesIn(template).sort()),
    "The template must name each of the roles once, in braces",
  )
  .refine(
    ({ roles, accepts = {} }) => Object.keys(accepts).every((role) => roles.includes(role)),
    "Under accepts, name only this type's roles",
  );

/** A schema as a user writes it: each event type needs its roles, a template, or both. */
export const schemaShape = z.strictObject({
  entityTypes: z.array(name).default([]),
  eventTypes: z
    .array(eventTypeShape)
    .refine((types) => distinct(types.map(({ name }) => name)).length === types.length, "Name each event type once"),
});

export function entityTypesIn(documents: readonly Document[]): string[] {
  return distinct(
    documents.flatMap(({ entities }) =>
      entities.flatMap((entity) => [entity, ...entity.mentions]).flatMap(({ type }) => type ?? []),
    ),
  );
}

/** The types and roles that the documents use. */
export function inferSchema(documents: readonly Document[]): Schema {
  const mentions = documents.flatMap(statementsOf);
  const eventTypes = distinct(mentions.map(({ type }) => type)).map((name) => {
    const ofType = mentions.filter(({ type }) => type === name);
    const roles = distinct(ofType.flatMap((mention) => mention.arguments.map(({ role }) => role)));
    return { name, roles, template: templateFor(roles) };
  });
  return { entityTypes: entityTypesIn(documents), eventTypes };
}

function choices(names: readonly string[], wanted: string): string {
  const parts = wanted.toLowerCase().split(/\W+/);
  const likeness = (name: string): number => parts.filter((part) => name.toLowerCase().includes(part)).length;
  const nearest = names.toSorted((a, b) => likeness(b) - likeness(a)).slice(0, 6);
  return nearest.join(", ") + (names.length > nearest.length ? ` or ${names.length - nearest.length} more` : "");
}

export function eventTypeOf({ eventTypes }: Schema, name: string): EventType {
  const type = eventTypes.find((candidate) => candidate.name === name);
  if (type) return type;
  const known = eventTypes.map((candidate) => candidate.name);
  throw new InputError(`unknown event type ${quote(name)}. Use one of the schema's: ${choices(known, name)}.`);
}

/** Rejects a model whose event types or roles are not all in the schema that a program was typed against. */
export function checkCovers(expected: Schema, actual: Schema): void {
  for (const { name, roles } of actual.eventTypes) {
    const known = expected.eventTypes.find((type) => type.name === name)?.roles;
    const stray = roles.find((role) => !known?.includes(role));
    if (!known || stray) {
      const what = known ? `the role ${quote(stray)} of ${name}` : `the event type ${quote(name)}`;
      throw new InputError(`the model has ${what}, which the given schema lacks. Add it, or load another model.`);
    }
  }
}

export function checkEventTypes(document: Document, schema: Schema): void {
  for (const { type } of statementsOf(document)) eventTypeOf(schema, type);
}

/** Rejects a document whose event types or roles the schema lacks. */
export function checkEvents(document: Document, schema: Schema): void {
  for (const mention of statementsOf(document)) {
    const { roles } = eventTypeOf(schema, mention.type);
    const stray = mention.arguments.find(({ role }) => !roles.includes(role));
    if (stray) {
      const remedy = roles.length > 0 ? `Use ${choices(roles, stray.role)}` : "Add it to the schema";
      throw new InputError(`${mention.type} has no role ${quote(stray.role)}. ${remedy}.`);
    }
  }
}
