"""Finding one's way around a page in a browser."""
import io

from PIL import Image


def surface(block):
    return f"#block-{block} .surface"


def spot(page, block, across, down, panel=0):
    """In a panel, which is scrolled to, at shares of its plot's width and height."""
    box = page.reveal(surface(block), panel)
    ticks = page.run("(s, i) => [...document.querySelectorAll(s)[i].querySelectorAll('.left')]"
                     ".map((e) => e.offsetWidth)", surface(block), panel)
    left = ticks[0] + 6
    return (box["x"] + left + across * (box["width"] - left - 8),
            box["y"] + 6 + down * (box["height"] - 26))


def labels(page, block, side, panel=0):
    page.reveal(surface(block), panel)
    return page.texts(f"#block-{block} .panel:nth-child({panel + 1}) .tick.{side}")


def tooltip(page):
    """Its lines, each as the cells that are not empty."""
    return page.run("""() => [...document.querySelectorAll('.tooltip :is(.place, tr, div.detail)')]
        .map((line) => [...line.cells ?? [line]].map((e) => e.textContent).filter(Boolean))""")


def focus(page, block, panel=0):
    page.reveal(surface(block), panel)
    page.run("(s, i) => document.querySelectorAll(s)[i].focus()", surface(block), panel)


def canvas(page, block, panel=0):
    page.reveal(surface(block), panel)
    box = page.box(surface(block), panel)
    clip = {"type": "box", **{key: box[key] for key in ("x", "y", "width", "height")}}
    return Image.open(io.BytesIO(page.screenshot(clip=clip))).convert("RGB")


def copied(page, action):
    """What the action puts on the clipboard."""
    page.run("() => { navigator.clipboard.writeText = async (text) => { window.copied = text } }")
    action()
    return page.run("() => window.copied")


def column(page, block, number):
    return page.texts(f"#block-{block} td:nth-child({number})")
