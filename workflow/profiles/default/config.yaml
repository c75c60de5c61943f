__use_yte__: true
__definitions__: ["import schedlab.pipeline.launch as launch; launch.refuse_dotted_keys()"]

# A job's key covers its settings, code and inputs. schedlab's own lock ends with its process.
rerun-triggers: mtime
rerun-incomplete: true
nolock: true
scheduler: greedy
quiet: ?launch.unprinted()

cores: all
