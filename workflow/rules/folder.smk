# From the store to the study's own folder. Asking for a file there copies in all that has been made.

folder = this_run.plan("write_report")


def any_of(paths):
    return "|".join(map(re.escape, paths))


rule copy_out:
    input:
        this_run.sources,
    output:
        update(f"{folder.path}/{{path}}"),
    wildcard_constraints:
        path=any_of(path for path in folder.stored if not path.startswith(FOLDERS)),
    localrule: True
    message:
        f"Copying the results to {folder.path}"
    run:
        with one_message():
            folder.fill()


use rule copy_out as copy_folder_out with:
    output:
        update(directory(f"{folder.path}/{{path}}")),
    wildcard_constraints:
        path=any_of(path for path in folder.stored if path.startswith(FOLDERS)),
