"""Shows an answer that is an image."""

import base64
import io
import re

from http_tool_adapters.data.media import media_type
from http_tool_adapters.notebook import markup
from http_tool_adapters.response.result import HttpResult

# A browser runs no script and loads nothing for an SVG that is the source of an <img>.
_SHOWN = re.compile(r"image/(png|jpeg|gif|webp|avif|bmp|svg\+xml)")
_MAX_SAVED = 150_000
_REDUCED_SIZE = (640, 420)
_MAX_PIXELS = 50_000_000


def render_image(result: HttpResult, is_saved: bool) -> markup.Html:
    """Render an image, reduced if the notebook will save it. Other answers give nothing."""
    media = media_type(result.headers.get("content-type", ""))
    data = result.body.encode() if _is_svg(media, result.body) else result.body
    if not (_SHOWN.fullmatch(media) and data and isinstance(data, bytes)):
        return markup.Html()
    if not is_saved or len(data) <= _MAX_SAVED:
        return _image(media, data)
    reduced = _reduce(data)
    fact = "Reduced" if reduced else "Too large to save in the notebook"
    remark = markup.remark(f"{fact}; .explore() shows the image in full.")
    return markup.join(_image("image/jpeg", reduced) if reduced else "", remark)


def _is_svg(media: str, body: object) -> bool:
    return media == "image/svg+xml" and isinstance(body, str) and body.lstrip().startswith("<")


def _image(media: str, data: bytes) -> markup.Html:
    return markup.image(media, base64.b64encode(data).decode())


def _reduce(data: bytes) -> bytes | None:
    try:
        from PIL import Image
    except ImportError:
        return None
    out = io.BytesIO()
    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "WEBP", "BMP")) as image:
            if image.width * image.height > _MAX_PIXELS:
                return None
            image.thumbnail(_REDUCED_SIZE)
            flat = Image.new("RGBA", image.size, markup.BACKDROP)
            flat.alpha_composite(image.convert("RGBA"))
            flat.convert("RGB").save(out, "JPEG", quality=70)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    return out.getvalue() if out.tell() <= _MAX_SAVED else None
