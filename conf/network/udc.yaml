# Unified Decision Convolution, the DOS paper's network.
_target_: schedlab.learn.networks.udc.Udc
kernel: ${fitting_kernel:6,${model}}  # 6, or less where the layers would look back beyond the context
