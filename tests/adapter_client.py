"""Sends one request to an adapter."""

import io
import subprocess

from tensorvet_adapter import GREETING, _encode, _receive


def ask(command, operation, **request):
    message = _encode({"operation": operation, **request})
    output = subprocess.run(command, input=message, stdout=subprocess.PIPE, check=True).stdout
    return _receive(io.BytesIO(output.partition(GREETING)[2]))
