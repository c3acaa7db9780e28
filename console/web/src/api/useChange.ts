import { useMutation } from "@tanstack/react-query";

import { queries } from "./client";

/** A change on the server. Whether it succeeds or not, the page is read again before the change counts as ended. */
export function useChange<Result, Input = void>(
  send: (input: Input) => Promise<Result>,
  done?: (result: Result) => void,
) {
  return useMutation({
    async mutationFn(input: Input) {
      try {
        return await send(input);
      } finally {
        await queries.invalidateQueries();
      }
    },
    onSuccess: (result) => done?.(result),
  });
}
