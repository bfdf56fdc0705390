import { createHash, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}

/** A web page elsewhere must not use a server on loopback, directly or by pointing its own name at 127.0.0.1. */
export const localOnly: MiddlewareHandler = (c, next) => {
  const { host = "", origin } = c.req.header();
  if (!isLoopback(host.replace(/:\d+$/, ""))) {
    throw new HTTPException(403, { message: "The Host header is not a loopback address. Use http://127.0.0.1." });
  }
  if (origin !== undefined && origin !== `http://${host}`) {
    throw new HTTPException(403, {
      message: "The Origin header is not this server's. Call it from its own page or a program.",
    });
  }
  return next();
};

export function needsToken(token: string): MiddlewareHandler {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return (c, next) => {
    const [, given = ""] = /^bearer +(.*)$/i.exec(c.req.header("authorization") ?? "") ?? [];
    if (timingSafeEqual(digest(given), digest(token))) return next();
    c.header("www-authenticate", "Bearer");
    throw new HTTPException(401, { message: "The token is missing or wrong. Send Authorization: Bearer TOKEN." });
  };
}

/** Counts a request from before its body is read, so that waiting requests cannot fill the memory. */
export function atMost(requests: number): MiddlewareHandler {
  let open = 0;
  return async (c, next) => {
    if (open >= requests) {
      c.header("retry-after", "1");
      throw new HTTPException(429, { message: `${requests} requests are already open. Try again shortly.` });
    }
    open++;
    try {
      await next();
    } finally {
      open--;
    }
  };
}
