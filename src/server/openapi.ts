import { z } from "zod";
import { documentShape } from "../document/parse.js";

const json = (schema: object): object => ({ "application/json": { schema } });
const document = { $ref: "#/components/schemas/Document" };
const failure = (description: string): object => ({
  description,
  content: json({ type: "object", required: ["error"], properties: { error: { type: "string" } } }),
});

export function openApi(version: string, needsToken: boolean): object {
  const { $schema: _, ...shape } = z.toJSONSchema(documentShape, { io: "input" });
  const query = (name: string, description: string, values: string[]): object => ({
    ...{ name, in: "query", description },
    schema: { type: "string", enum: values },
  });
  return {
    openapi: "3.1.0",
    info: { title: "docevents", version, description: "Offsets are UTF-16 units, with the end exclusive." },
    paths: {
      "/extract": {
        post: {
          summary: "Find the events in one document",
          security: needsToken ? [{ token: [] }] : [],
          parameters: [
            query("given", "Keep the document's triggers and their types", ["triggers"]),
            query("core", "Give only the core events", ["true", "false"]),
            {
              name: "minScore",
              in: "query",
              description: "Leave out what scores lower",
              schema: { type: "number", minimum: 0, maximum: 1 },
            },
          ],
          requestBody: { required: true, content: { ...json(document), "text/plain": { schema: { type: "string" } } } },
          responses: {
            200: { description: "The document with its entities and events", content: json(document) },
            400: failure("The body or a parameter is not valid"),
            401: failure("The token is missing or wrong"),
            403: failure("The Host or Origin header is foreign"),
            413: failure("The body is too large"),
            415: failure("The body is neither JSON nor plain text"),
            429: failure("Too many requests are open"),
          },
        },
      },
      "/health": {
        get: {
          summary: "Check that the server is up",
          responses: {
            200: { description: "It is", content: json({ type: "object", properties: { status: { const: "ok" } } }) },
          },
        },
      },
    },
    components: { schemas: { Document: shape }, securitySchemes: { token: { type: "http", scheme: "bearer" } } },
  };
}
