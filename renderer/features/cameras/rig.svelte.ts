import type { RigInput } from '#shared/service/jobs/cameras';

/** What the user has stated of their robot or tracker. Both dialogs share it, and it outlasts them. */
export const rig = $state<RigInput>({});
