export { indexRequest } from "./index_request.ts";
