import { Upload } from "lucide-react";
import { useRef, type ReactNode } from "react";
import { Button } from "../ui/Button";
import { FileInput } from "../ui/FileInput";

interface Props {
  action: { isPending: boolean; mutate: (files: File[]) => void };
  multiple?: boolean;
  children: ReactNode;
}

export function FileButton({ action, multiple = false, children }: Props) {
  const chooser = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button icon={Upload} busy={action.isPending} onClick={() => chooser.current?.click()}>
        {children}
      </Button>
      <FileInput ref={chooser} hidden multiple={multiple} onFiles={(files) => action.mutate(files)} />
    </>
  );
}
