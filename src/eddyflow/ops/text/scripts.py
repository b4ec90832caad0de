"""The writing system of a code point, from RE2's Unicode tables."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np

from eddyflow import dtypes, ir
from eddyflow.ir import Tensor
from eddyflow.ops.registry import op

# In the order of ICU's UScriptCode. A dash is a code that no character has.
_SCRIPTS = """
    Common Inherited Arabic Armenian Bengali Bopomofo Cherokee Coptic Cyrillic Deseret Devanagari Ethiopic Georgian
    Gothic Greek Gujarati Gurmukhi Han Hangul Hebrew Hiragana Kannada Katakana Khmer Lao Latin Malayalam Mongolian
    Myanmar Ogham Old_Italic Oriya Runic Sinhala Syriac Tamil Telugu Thaana Thai Tibetan Canadian_Aboriginal Yi
    Tagalog Hanunoo Buhid Tagbanwa Braille Cypriot Limbu Linear_B Osmanya Shavian Tai_Le Ugaritic - Buginese
    Glagolitic Kharoshthi Syloti_Nagri New_Tai_Lue Tifinagh Old_Persian Balinese Batak - Brahmi Cham - - - -
    Egyptian_Hieroglyphs - - - Pahawh_Hmong Old_Hungarian - Javanese Kayah_Li - - Lepcha Linear_A Mandaic -
    Meroitic_Hieroglyphs Nko Old_Turkic Old_Permic Phags_Pa Phoenician Miao - - - - - - Vai - Cuneiform - - Carian -
    Tai_Tham Lycian Lydian Ol_Chiki Rejang Saurashtra SignWriting Sundanese - Meetei_Mayek Imperial_Aramaic Avestan
    Chakma - Kaithi Manichaean Inscriptional_Pahlavi Psalter_Pahlavi - Inscriptional_Parthian Samaritan Tai_Viet - -
    Bamum Lisu - Old_South_Arabian Bassa_Vah Duployan Elbasan Grantha - - Mende_Kikakui Meroitic_Cursive
    Old_North_Arabian Nabataean Palmyrene Khudawadi Warang_Citi - - Mro Nushu Sharada Sora_Sompeng Takri Tangut -
    Anatolian_Hieroglyphs Khojki Tirhuta Caucasian_Albanian Mahajani Ahom Hatran Modi Multani Pau_Cin_Hau Siddham
    Adlam Bhaiksuki Marchen Newa Osage - - - Masaram_Gondi Soyombo Zanabazar_Square Dogra Gunjala_Gondi Makasar
    Medefaidrin Hanifi_Rohingya Sogdian Old_Sogdian Elymaic Nyiakeng_Puachue_Hmong Nandinagari Wancho Chorasmian
    Dives_Akuru Khitan_Small_Script Yezidi Cypro_Minoan Old_Uyghur Tangsa Toto Vithkuqi Kawi Nag_Mundari
"""
_INVALID, _UNKNOWN = -1, 103


@cache
def _matcher() -> Any:
    import re2

    matcher = re2.Set.FullMatchSet()
    for name in _SCRIPTS.split():
        matcher.Add("--" if name == "-" else rf"\p{{{name}}}")
    matcher.Compile()
    return matcher


@cache
def _script(point: int) -> int:
    return min(_matcher().Match(chr(point).encode(errors="surrogatepass")) or [_UNKNOWN])


@op("UnicodeScript")
def unicode_script(input: Tensor) -> Tensor:
    """ICU's code for the script of each code point."""

    def compute(points: np.ndarray) -> np.ndarray:
        distinct, places = np.unique(points.ravel(), return_inverse=True)
        codes = [_script(point) if 0 <= point <= 0x10FFFF else _INVALID for point in distinct.tolist()]
        return np.array(codes)[places].reshape(points.shape)

    return ir.host(compute, [input], [(dtypes.int32, input.shape)])[0]
