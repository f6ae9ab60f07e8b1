/** What Android's test filters ask about a device. */
export interface DeviceTraits {
  apiLevel: number;
  /** `Build.VERSION.CODENAME`, which is `REL` but on a preview. */
  codeName: string;
  /** `Build.HARDWARE`. */
  hardware: string;
}
