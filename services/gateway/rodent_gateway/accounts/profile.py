"""The signed-in user's own account."""

from fastapi import APIRouter, Request, Response

from rodent_gateway.accounts import passwords
from rodent_gateway.accounts.credentials import prove_again
from rodent_gateway.accounts.passwords import Password
from rodent_gateway.context import COOKIE, SignedIn
from rodent_service.forms import Body, Text, View

router = APIRouter(prefix="/me", tags=["account"])
_USER = """id, email, name, created_at, password_hash is not null as has_password,
    totp_timecode is not null as has_second_factor"""


class User(View):
    email: str
    name: str
    has_password: bool
    """False for an account that an operator made, until it recovers a password."""
    has_second_factor: bool


class UserRenaming(Body):
    name: Text


class Proof(Body):
    password: Password
    code: Text | None = None
    """Needed while a second factor is on."""


class PasswordChange(Proof):
    new_password: Password


@router.get("", response_model=User)
async def get_me(caller: SignedIn) -> object:
    """Who the token or sign-in belongs to."""
    async with caller.transaction() as db:
        return await db.one(f"select {_USER} from accounts.users where id = me()")


@router.patch("", response_model=User)
async def rename_me(caller: SignedIn, body: UserRenaming) -> object:
    """Change the name that fellow members see."""
    async with caller.account() as db:
        return await db.one(
            f"update accounts.users set name = %s where id = me() returning {_USER}", [body.name]
        )


@router.post("/password", status_code=204)
async def change_password(caller: SignedIn, request: Request, body: PasswordChange) -> None:
    """Change the password, and end every other sign-in."""
    user = await prove_again(caller, request, body.password, body.code)
    stored = await passwords.hash_new(body.new_password, user["email"])
    async with caller.account() as db:
        await db.execute("update accounts.users set password_hash = %s where id = me()", [stored])
        await db.execute(
            "delete from accounts.tokens where user_id = me() and kind = 'session' and hash <> %s",
            [caller.digest],
        )
        await db.execute("delete from accounts.links where email = %s", [user["email"]])


@router.delete("", status_code=204)
async def delete_me(caller: SignedIn, request: Request, body: Proof, response: Response) -> None:
    """Delete the account, unless it is a project's only lead. Its work stays, without its name."""
    await prove_again(caller, request, body.password, body.code)
    async with caller.account() as db:
        await db.execute("select delete_my_account()")
    response.delete_cookie(COOKIE)
