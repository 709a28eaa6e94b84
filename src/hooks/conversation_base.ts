// Its own module, so that only the start hook loads it.
export { keepConversationBase } from "../checks/mod.ts";
