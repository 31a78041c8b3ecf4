"""A device that makes passkeys and signs with them, for the test client. Browser tests use Chromium's own."""

import json
import secrets
from hashlib import sha256

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from fido2.cose import ES256
from fido2.utils import websafe_encode
from fido2.webauthn import AttestationObject, AttestedCredentialData, AuthenticatorData, CollectedClientData

from tests.support.players import proven_client_of

PAGE, LOGIN, PROOF = "/accounts/passkeys/", "/accounts/passkeys/login/", "/accounts/passkeys/confirm/"
Flag = AuthenticatorData.FLAG


def options_at(client, path):
    (options,) = client.get(path, headers={"Accept": "application/json"}).json().values()
    return options["publicKey"]


class Device:
    def __init__(self):
        self.key, self.id, self.user_handle = ec.generate_private_key(ec.SECP256R1()), secrets.token_bytes(16), None
        self.flags, self.origin = Flag.UP | Flag.UV, "https://testserver"

    def create(self, client):
        options = options_at(client, PAGE)
        self.user_handle = options["user"]["id"]
        public = AttestedCredentialData.create(bytes(16), self.id, ES256.from_cryptography_key(self.key.public_key()))
        data = AuthenticatorData.create(sha256(options["rp"]["id"].encode()).digest(), self.flags | Flag.AT, 0, public)
        asked = CollectedClientData.create("webauthn.create", options["challenge"], self.origin)
        return self._answer(clientDataJSON=asked, attestationObject=AttestationObject.create("none", data, {}))

    def sign(self, client, path):
        options = options_at(client, path)
        data = AuthenticatorData.create(sha256(options["rpId"].encode()).digest(), self.flags, 0)
        asked = CollectedClientData.create("webauthn.get", options["challenge"], self.origin)
        signature = self.key.sign(data + asked.hash, ec.ECDSA(hashes.SHA256()))
        return self._answer(clientDataJSON=asked, authenticatorData=data, signature=signature)

    def use(self, client, path, **options):
        return client.post(path, {"credential": self.sign(client, path)}, **options)

    def _answer(self, **parts):
        response = {name: websafe_encode(part) for name, part in parts.items()} | {"userHandle": self.user_handle}
        own_id = websafe_encode(self.id)
        return json.dumps({"id": own_id, "rawId": own_id, "type": "public-key", "response": response})


def device_of(player, client=None):
    """Adds a passkey to the player's account, and returns the device that holds it."""
    device, client = Device(), client or proven_client_of(player)
    client.post(PAGE, {"credential": device.create(client)})
    return device
