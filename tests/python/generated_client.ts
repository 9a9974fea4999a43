// Runs a session to its end through the types that openapi-typescript makes of openapi.yaml.

import createClient from "openapi-fetch";
import type { components, paths } from "./schema.js";

export async function learnSum(baseUrl: string): Promise<unknown> {
  const client = createClient<paths>({ baseUrl });
  const { data: session } = await client.POST("/v1/sessions", {
    body: { kind: "swfa", alphabet: { type: "integer", min: 0, max: 9 } },
  });
  let answers: components["schemas"]["Answer"][] = [];
  for (;;) {
    const params = { path: { id: session?.id ?? "" } };
    const { data: reply, error } = await client.POST("/v1/sessions/{id}/exchange", {
      params,
      body: { answers },
    });
    if (!reply || reply.type === "halted") throw new Error(reply?.detail ?? error?.detail);
    if (reply.type === "done") {
      const { data } = await client.POST("/v1/models/{id}/evaluate", {
        params: { path: { id: reply.model_id } },
        body: { words: [[3, 4]] },
      });
      return data?.values[0];
    }
    const words = reply.type === "membership" ? reply.words : [];
    answers = words.map((word) => ({ word, value: (word as number[]).reduce((a, b) => a + b, 0) }));
  }
}
