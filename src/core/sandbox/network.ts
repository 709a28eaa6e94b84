import { usesEndpoint } from "../../embeddings/mod.ts";

/** Gives up the network for good, unless the user has projects' vectors made by an endpoint. */
export function giveUpNetwork({ servesProjects }: { servesProjects: boolean }): void {
  if (!servesProjects || !usesEndpoint()) Deno.permissions.revokeSync({ name: "net" });
}
