import { apiRoot, refusal, unreachable } from "./client";
import type { Problem } from "./types";

/** Posts files with XMLHttpRequest, since fetch reports no upload progress. */
export function upload<T>(path: string, form: FormData, onProgress: (share: number) => void): Promise<T> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", apiRoot + path);
    request.responseType = "json";
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onerror = () => reject(unreachable());
    request.onload = () => {
      if (request.status < 300) resolve(request.response as T);
      else reject(refusal(request.response as Problem | null, request.status));
    };
    request.send(form);
  });
}
