"""Neural network ops: activations, convolutions, pools, normalisations, losses and recurrent cells."""
