"""usage: join-jars.py OUTPUT JAR...

Joins the classes of several jars into one."""
import sys
from zipfile import ZIP_DEFLATED, ZipFile

with ZipFile(sys.argv[1], "w", ZIP_DEFLATED, compresslevel=1) as output:
    for jar in map(ZipFile, sys.argv[2:]):
        for name in jar.namelist():
            if name.endswith(".class"):
                output.writestr(name, jar.read(name))
