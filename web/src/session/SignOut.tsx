import { LogOut } from "lucide-react";
import { IconButton } from "../ui/Button";
import { useSession, useSignOut } from "./session";

export function SignOut() {
  const needsToken = useSession().data?.needs_token;
  const signOut = useSignOut();
  return needsToken && <IconButton label="Sign out" icon={LogOut} onClick={() => signOut.mutate()} />;
}
