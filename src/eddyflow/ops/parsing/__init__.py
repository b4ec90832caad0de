"""Ops that read tensors out of records: tf.Example messages, CSV lines and raw bytes."""
