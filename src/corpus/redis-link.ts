// What both ends of a queue share: the connection, and the agreement on one model.
import { Redis } from "ioredis";
import { InputError } from "../errors.js";
import { modelIdentity } from "../extractor/load.js";
import type { Job } from "./job.js";
import type { PoolOptions } from "./pool.js";

export interface QueueOptions extends PoolOptions {
  /** The address of a Redis server, such as redis://:password@host:6379. */
  redis: string;
  /** Each model needs a queue of its own. */
  queue?: string;
  /** Told of trouble that is being waited out, such as a lost connection. */
  onNote?(note: string): void;
}

export interface Order extends Job {
  /** The identity of the model that is to do it. */
  model: string;
}

export interface Link {
  queue: string;
  model: string;
  /** For BullMQ's queues and workers. */
  settings: { connection: Redis; prefix: string };
  onError(error: Error): void;
  close(): void;
}

const PREFIX = "docevents";
/** A queue keeps to its model for this long after the last to use it has gone. */
const LEASE_SECONDS = 15;
const QUIET_MS = 30_000;

async function connect(address: string): Promise<Redis> {
  if (!/^rediss?:\/\//.test(address) || !URL.canParse(address)) {
    throw new InputError("--redis is not an address. Write it as redis://HOST:PORT, or rediss:// for TLS.");
  }
  const connection = new Redis(address, { lazyConnect: true, maxRetriesPerRequest: null });
  try {
    await new Promise((resolve, reject) => connection.on("error", reject).connect().then(resolve, reject));
    return connection;
  } catch (error) {
    connection.disconnect();
    // The address may hold a password, so only its host is shown.
    throw new InputError(
      `cannot use Redis at ${new URL(address).host} (${(error as Error).message || (error as NodeJS.ErrnoException).code}). Check that it runs, and the address.`,
    );
  }
}

/** Connects, and holds the queue for this model. One that another model holds is refused. */
export async function openLink({
  redis,
  queue = "events",
  model: name = "news",
  ...options
}: QueueOptions): Promise<Link> {
  if (!/^[\w.-]+$/.test(queue)) throw new InputError("a queue's name has only letters, digits, and _ . -. Rename it.");
  const model = await modelIdentity(name, options);
  const connection = await connect(redis);
  const key = `${PREFIX}:${queue}:model`;
  const claim = async (): Promise<string | null> => {
    await connection.set(key, model, "EX", LEASE_SECONDS, "NX");
    const holder = await connection.get(key);
    if (holder === model) await connection.expire(key, LEASE_SECONDS);
    return holder;
  };
  const holder = await claim();
  if (holder !== model) {
    connection.disconnect();
    throw new InputError(
      `the queue ${queue} is in use with another model (${holder}, and this is ${model}). ` +
        "Use the same model, precision and version of docevents everywhere, or name another --queue.",
    );
  }

  let notedAt = -Infinity;
  const onError = ({ message }: Error): void => {
    if (performance.now() - notedAt < QUIET_MS) return;
    notedAt = performance.now();
    options.onNote?.(`trouble with Redis (${message}); trying again`);
  };
  const renewal = setInterval(() => claim().catch(onError), (1000 * LEASE_SECONDS) / 3);
  return {
    ...{ queue, model, onError },
    settings: { connection, prefix: PREFIX },
    close() {
      clearInterval(renewal);
      connection.disconnect();
    },
  };
}
