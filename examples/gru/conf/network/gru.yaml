_target_: gru.Gru
dropout: 0.0
