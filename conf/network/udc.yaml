# Unified Decision Convolution, the DOS paper's network.
_target_: schedlab.learn.networks.udc.Udc
kernel: 6
