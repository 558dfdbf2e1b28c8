"""What each language declares."""

import pytest

from memlint.parse.code.declarations import declarations, is_same_value

SAMPLES = {
    "a.py": (
        "class Kiln(Base):\n    TOP = 6\n    async def vent(self):\n        local = 1\nLIMIT: int = 1_000  # a\n"
        "url = os.getenv('KILN_URL')\nfrom x import other\n# def gone():\n",
        "Kiln TOP=6 vent LIMIT=1_000 url KILN_URL",
    ),
    "a.ts": (
        "export default async function fire() {\n  const local = 1;\n  const cool = async (x) => {\n  if (x) {\n"
        "  describe('a', () => {\nexport const MODE: Mode = 'slow';\ninterface Shelf {\nexport type Cone<T> = 1\n"
        "  private load(shelf: Shelf): void {\nuse(process.env.KILN_URL)\nimport type Other from 'x'\n",
        "fire cool MODE=slow Shelf Cone load KILN_URL",
    ),
    "a.go": (
        "type Kiln struct {\nfunc (k *Kiln) Vent() {\nfunc New() {\nconst (\n\tTop = 6\n)\n\tlocal := 1\n"
        'var Mode string = "slow"\n\tx := os.Getenv("KILN_URL")\n',
        "Kiln Vent New Top=6 Mode=slow KILN_URL",
    ),
    "a.rs": (
        "pub(crate) struct Kiln;\n    pub async fn vent(&self) {\npub const TOP: u32 = 6u32;\n    let local = 1;\n"
        'pub const fn cone() {\nenv::var("KILN_URL")\nimpl Other for Kiln {\n',
        "Kiln vent TOP=6 cone KILN_URL",
    ),
    "A.java": (
        "public final class Kiln extends Base {\n  private static final long TOP = 6L;\n"
        "  public List<Shelf> load(int n) {\n    return other(n);\n    int local = call(n);\n    new Other(n) {\n",
        "Kiln TOP=6 load",
    ),
    "a.kt": (
        "data class Kiln(val top: Int)\n    suspend fun Kiln.vent() {\n    const val TOP = 6\n    val local = 1\n"
        "enum class Cone {\n",
        "Kiln vent TOP=6 Cone",
    ),
    "A.cs": (
        "public sealed record Kiln(int Top);\n    public const int Top = 6;\n"
        "    private async Task<int> VentAsync(int n)\n        await Other(n);\n"
        'Environment.GetEnvironmentVariable("KILN_URL")',
        "Kiln Top=6 VentAsync KILN_URL",
    ),
    "a.swift": (
        "@MainActor final class Kiln {\n    static let top = 6\n    private func vent() {\n        let local = 1\n",
        "Kiln top=6 vent",
    ),
    "a.php": (
        "final class Kiln\n    public const TOP = 6;\n    private static function vent(): void\n"
        "define('MODE', 'slow');\n$local = env('KILN_URL');\n",
        "Kiln TOP=6 vent MODE=slow KILN_URL",
    ),
    "a.rb": (
        "module Studio\n  TOP = 6\n  def self.vent!\n    local = ENV.fetch('KILN_URL')\n  def load shelf\n",
        "Studio TOP=6 vent KILN_URL load",
    ),
    "a.c": (
        "#define TOP 6\nstatic int *vent(struct kiln *k)\n{\n    return other(k);\n} kiln_t;\nvoid cool(void);\n",
        "TOP=6 vent kiln_t cool",
    ),
    ".env.example": ("KILN_URL=http://localhost\n", "KILN_URL"),
    "notes.md": ("def fire():\n", ""),
}


@pytest.mark.parametrize("path", SAMPLES)
@pytest.mark.parametrize("saved", [lambda text: text, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_language(path, saved):
    text, expected = SAMPLES[path]
    found = declarations(path, saved(text).encode())
    assert " ".join(d.name + (f"={d.value}" if d.value else "") for d in found) == expected


def test_an_expression_is_no_value():
    assert [d.value for d in declarations("a.py", b"A = 60 * 5\nB = f(1)\nC = 'a' + b\n")] == [None] * 3


def test_one_value_has_many_spellings():
    assert all(is_same_value(*pair) for pair in [("1_000", "1,000"), ("5", "5.0"), ("0x10", "16"), ("True", "true")])
    assert not any(is_same_value(*pair) for pair in [("5", "50"), ("slow", "Slow"), ("1.0.0", "1.0.1")])
