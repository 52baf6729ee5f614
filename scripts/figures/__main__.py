from . import measure, write

measure()
write()
