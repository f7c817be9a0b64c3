# The recipe for Linux, Windows and macOS. That for macOS has never been built.
import sys
from importlib.metadata import version

from PyInstaller.utils.hooks import copy_metadata

from bundle import contents
from bundle.folders import ICONS, LICENCES, RECIPES
from bundle.licences import write_licences
from bundle.pruning import without_broken_links, without_orphans
from storyjudge_app.registration.windows import WINDOWED_PROGRAM

for_judges = "--for-judges" in sys.argv

# Reports state the libraries' versions. Detectors, readers and some of spaCy's parts, are found by entry points.
metadata = [entry for package in contents.plugin_packages() for entry in copy_metadata(package, recursive=True)]

found = Analysis(
    [str(RECIPES / ("judges_entry.py" if for_judges else "entry.py"))],
    pathex=[str(RECIPES.parent)],
    datas=contents.data_files(for_judges) + metadata,
    hiddenimports=contents.hidden_imports(for_judges),
    excludes=contents.excluded_modules(for_judges),
    hooksconfig={"matplotlib": {"backends": ["Agg", "SVG", "PDF"]}},
)
binaries = without_orphans([entry for entry in found.binaries if contents.is_wanted(*entry, for_judges)])
datas = [entry for entry in found.datas if contents.is_wanted(*entry, for_judges)]
datas = without_broken_links(datas, {entry[0] for entry in {*found.binaries, *found.datas} - {*binaries, *datas}})
scripts = [entry for entry in found.scripts if entry[0] not in contents.EXCLUDED_HOOKS]
modules = PYZ(found.pure)

system_libraries = [path for _, path, kind in binaries if kind == "BINARY" and contents.is_system_library(path)]
write_licences(LICENCES, [entry[0] for entry in (*found.pure, *binaries, *datas)], system_libraries, for_judges)


def program(name, **options):
    return EXE(modules, scripts, name=name, exclude_binaries=True, upx=False, **options)


if sys.platform == "win32":
    # A program there has a console or has none, and names that differ only in case are one name.
    icon = str(ICONS / "storyjudge.ico")
    programs = [program(WINDOWED_PROGRAM, console=False, icon=icon)]
    if not for_judges:
        programs.append(program("storyjudge-cli", icon=icon))
else:
    programs = [program("storyjudge", console=sys.platform != "darwin")]
folder = COLLECT(*programs, binaries, datas, name="Storyjudge", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Storyjudge.app",
        icon=str(ICONS / "storyjudge.icns"),
        bundle_identifier="org.storyjudge.app",
        version=version("storyjudge"),
        info_plist={
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Storyjudge project or packet",
                    "CFBundleTypeRole": "Editor",
                    "CFBundleTypeIconFile": "storyjudge.icns",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": ["org.storyjudge.project"],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": "org.storyjudge.project",
                    "UTTypeDescription": "Storyjudge project or packet",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["storyjudge"]},
                }
            ],
        },
    )
