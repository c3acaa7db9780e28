import type { components } from "./schema";

// `npm run types` makes schema.d.ts from console/openapi.json.
export type Api = components["schemas"];
