/*
 * Every state that an actor and its workers can be in, and every event that changes one. An actor's state is its phase
 * and its health. The supervisor keeps both in one shared word, which every thread reads.
 *
 *   phase    Open --stop--> Stopping --close--> Closed --remove--> Stopped        (a drain may close an Open actor)
 *
 *   health   Healthy --halt--> Halted --release--> Releasing --evict--> Evicting  (the last two only in a stop or drain)
 *                    <-resume--
 *
 *   worker   down --start--> starting --started--> up --fail--> down
 *            down or starting --restart--> restarting --start--> starting
 *            starting or restarting --fail--> down
 *            up --leave--> leaving,  down or restarting --remove--> removed   (by a `scale`)
 */

export const enum Phase {
  Open,
  /** Only the actors that are stopping with it may send to it. */
  Stopping,
  /** Its mailbox refuses every send, and its workers start nothing more. */
  Closed,
  Stopped,
}

export const enum Health {
  Healthy,
  /** Its workers start nothing, and it keeps its mail. */
  Halted,
  /** It can no longer resume, and its workers are giving back the messages that they hold. */
  Releasing,
  /** Its mail is dead-lettered as it arrives, so that no sender waits for room. */
  Evicting,
}

export interface Life {
  readonly phase: Phase;
  readonly health: Health;
}

/** "starting" lasts until its setup has finished, "restarting" is the pause before a restart, and "leaving" runs its stop hook. */
export type WorkerState = "down" | "starting" | "up" | "restarting" | "leaving" | "removed";

type PhaseEvent = "stop" | "close" | "remove";
type HealthEvent = "halt" | "resume" | "release" | "evict";
export type ActorEvent = PhaseEvent | HealthEvent;
export type WorkerEvent = "start" | "started" | "fail" | "restart" | "leave" | "remove";

type Transitions<Event extends string, State> = Record<Event, { from: State[]; to: State }>;

const PHASE: Transitions<PhaseEvent, Phase> = {
  stop: { from: [Phase.Open], to: Phase.Stopping },
  close: { from: [Phase.Open, Phase.Stopping], to: Phase.Closed },
  remove: { from: [Phase.Closed], to: Phase.Stopped },
};

const HEALTH: Transitions<HealthEvent, Health> = {
  halt: { from: [Health.Healthy], to: Health.Halted },
  resume: { from: [Health.Halted], to: Health.Healthy },
  release: { from: [Health.Halted], to: Health.Releasing },
  evict: { from: [Health.Releasing], to: Health.Evicting },
};

const WORKER: Transitions<WorkerEvent, WorkerState> = {
  start: { from: ["down", "restarting"], to: "starting" },
  started: { from: ["starting"], to: "up" },
  fail: { from: ["starting", "up", "restarting"], to: "down" },
  restart: { from: ["down", "starting"], to: "restarting" },
  leave: { from: ["up"], to: "leaving" },
  remove: { from: ["down", "restarting"], to: "removed" },
};

/** Undefined if the event does not apply in that state. */
export function actorAfter({ phase, health }: Life, event: ActorEvent): Life | undefined {
  if (event in PHASE) {
    const { from, to } = PHASE[event as PhaseEvent];
    return from.includes(phase) ? { phase: to, health } : undefined;
  }
  const { from, to } = HEALTH[event as HealthEvent];
  return from.includes(health) ? { phase, health: to } : undefined;
}

/** Undefined if the event does not apply in that state. */
export function workerAfter(state: WorkerState, event: WorkerEvent): WorkerState | undefined {
  const { from, to } = WORKER[event];
  return from.includes(state) ? to : undefined;
}
