import type { ComponentProps } from "react";

export function FileInput({ onFiles, ...rest }: ComponentProps<"input"> & { onFiles: (files: File[]) => void }) {
  return (
    <input
      type="file"
      multiple
      {...rest}
      onChange={({ target }) => {
        if (target.files?.length) onFiles([...target.files]);
        // Otherwise choosing the same file again would go unnoticed.
        target.value = "";
      }}
    />
  );
}
