import { useEffect, useRef, useState } from "react";

import { base64Of } from "../../api/base64";
import { answer, api, hasCode } from "../../api/client";
import type { Api } from "../../api/types";
import { optionOf, type Target } from "./sources";

interface Sent {
  id: number;
  file: File;
  target: Target;
}

/** One that this misses expires by itself. */
function discard(id: number | undefined) {
  if (id) api.POST("/api/uploads/{id}/discard", { params: { path: { id } }, body: {} }).catch(() => undefined);
}

/** Sends a file once, however often it is previewed. `sentShare` is set while it goes up. */
export function useUpload() {
  const sent = useRef<Sent>(undefined);
  const [sentShare, setSentShare] = useState<number>();
  useEffect(() => () => discard(sent.current?.id), []);

  async function send(file: File, target: Target) {
    let upload = await answer(api.POST("/api/uploads", { body: { ...target, name: file.name, bytes: file.size } }));
    const params = { path: { id: upload.id } };
    try {
      while (upload.received_bytes < file.size) {
        const offset = upload.received_bytes;
        setSentShare(offset / file.size);
        const body = { offset, content_base64: await base64Of(file.slice(offset, offset + upload.piece_bytes)) };
        upload = await answer(api.POST("/api/uploads/{id}/pieces", { params, body }));
      }
    } catch (error) {
      discard(upload.id);
      throw error;
    } finally {
      setSentShare(undefined);
    }
    return upload.id;
  }

  async function preview(file: File, target: Target, options: Api["UploadOptions"]) {
    if (sent.current?.file !== file || optionOf(sent.current.target) !== optionOf(target)) {
      discard(sent.current?.id);
      sent.current = undefined;
      sent.current = { id: await send(file, target), file, target };
    }
    const { id } = sent.current;
    try {
      const call = api.POST("/api/uploads/{id}/preview", { params: { path: { id } }, body: options });
      return { id, target, options, ...(await answer(call)) };
    } catch (error) {
      // It has expired or lost a piece, so the next try sends it again.
      if (hasCode(error, "not_found") || hasCode(error, "conflict")) sent.current = undefined;
      throw error;
    }
  }

  return { preview, sentShare };
}
