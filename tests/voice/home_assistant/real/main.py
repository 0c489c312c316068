"""Starts Home Assistant, in its own Python. Once it is up, it writes an owner's token to a file."""

import asyncio
import sys
from datetime import timedelta
from pathlib import Path

from homeassistant import bootstrap, runner


async def main(folder):
    hass = await bootstrap.async_setup_hass(runner.RuntimeConfig(str(folder), skip_pip=True))
    user = await hass.auth.async_create_system_user("test", group_ids=["system-admin"])
    refresh = await hass.auth.async_create_refresh_token(
        user, access_token_expiration=timedelta(hours=1)
    )
    running = asyncio.create_task(hass.async_run())
    while hass.state.value != "RUNNING":
        await asyncio.sleep(0.1)
    (folder / "token.new").write_text(hass.auth.async_create_access_token(refresh))
    (folder / "token.new").replace(folder / "token")
    await running


asyncio.run(main(Path(sys.argv[1])))
