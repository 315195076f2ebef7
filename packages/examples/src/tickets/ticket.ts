export interface Ticket {
  readonly id: number;
  readonly title: string;
  readonly assignee: string;
}

/** The ticket's fields, if the body has them. */
export function parseTicket(body: string): Omit<Ticket, "id"> | undefined {
  try {
    const { title, assignee } = JSON.parse(body);
    return typeof title === "string" && typeof assignee === "string" ? { title, assignee } : undefined;
  } catch {
    return undefined;
  }
}
