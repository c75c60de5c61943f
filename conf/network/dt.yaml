# The Decision Transformer, the DOS paper's baseline.
_target_: schedlab.learn.networks.dt.DecisionTransformer
heads: 2
