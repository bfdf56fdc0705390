import type { Argument, Document, Event, EventMention } from "./document.js";

/** A schema as a user writes it: each event type has its roles, a template, or both. */
export interface SchemaInput {
  readonly entityTypes?: readonly string[];
  readonly eventTypes: readonly {
    readonly name: string;
    readonly roles?: readonly string[];
    readonly template?: string;
    readonly accepts?: Readonly<Record<string, readonly string[]>>;
  }[];
}

/** Returns `schema` as it is, with its names kept as literal types. */
export function defineSchema<const S extends SchemaInput>(schema: S): S {
  return schema;
}

type RolesInTemplate<Template> = Template extends `${string}{${infer Role}}${infer Rest}`
  ? Role | RolesInTemplate<Rest>
  : never;

type RolesOf<Type> = Type extends { roles: readonly (infer Role)[] }
  ? Role
  : Type extends { template: infer Template }
    ? RolesInTemplate<Template>
    : never;

type TypeOf<S extends SchemaInput> = S["eventTypes"][number];

/** The part of a name before its first dot or colon: mentions of one event may differ in the rest. */
type Kind<Name> = Name extends `${infer Head}.${string}` ? Head : Name extends `${infer Head}:${string}` ? Head : Name;
type Siblings<All, Name> = All extends { name: infer Other } ? (Kind<Other> extends Kind<Name> ? All : never) : never;

type Typed<Base, Name, Role> = Omit<Base, "type" | "arguments"> & {
  type: Name;
  arguments: (Argument & { role: Role })[];
};
type TypedMention<Type> = Type extends { name: infer Name } ? Typed<EventMention, Name, RolesOf<Type>> : never;

/** A union over the schema's event types: checking `type` narrows the roles. */
export type TypedEvent<S extends SchemaInput, Type = TypeOf<S>> = Type extends { name: infer Name }
  ? Typed<Omit<Event, "mentions">, Name, RolesOf<Type>> & {
      mentions: TypedMention<Siblings<TypeOf<S>, Name>>[];
    }
  : never;

export type TypedDocument<S extends SchemaInput> = string extends TypeOf<S>["name"]
  ? Document
  : Omit<Document, "events"> & { events: TypedEvent<S>[] };
