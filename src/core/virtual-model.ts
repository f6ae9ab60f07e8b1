/** virtual-device/overlay/system/build.prop gives it this model. */
export function isVirtualDevice({ model }: { model: string }): boolean {
  return model === 'Virtual';
}
