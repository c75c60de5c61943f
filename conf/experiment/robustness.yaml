# @package _global_
# The default study, and every cloud-edge policy in an untidy world, before and after fine-tuning.
robustness: {}
