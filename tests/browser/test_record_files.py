"""The fairness page checks every file of records that the site hands out."""

import json

from playwright.sync_api import expect

from tests.support import web
from tests.support.downloads import download_of, with_duels
from tests.support.duels import EXAMPLE
from tests.support.players import make_player

LINE = json.dumps(EXAMPLE)
NOTE_LONGEST_PAUSE = """() => {
  let last = performance.now();
  window.longestPause = 0;
  setInterval(() => {
    window.longestPause = Math.max(window.longestPause, performance.now() - last);
    last = performance.now();
  }, 10);
  window.began = last;
}"""


def choose(me, content):
    me.find("#record").set_input_files({"name": "download", "mimeType": "application/json", "buffer": content})
    return expect(me.find("#many"))


def test_the_lines_of_the_api_and_a_download_of_all_my_data_are_checked(site, visit):
    player, me = make_player(), visit(path="/fairness/", locale="en")
    report = choose(me, download_of(player))
    report.to_contain_text("Records that are right: 2 of 2.")
    report.to_contain_text("unfinished, void or still sealed: 3.")
    expect(me.find("#many-verdict")).to_have_attribute("data-good", "true")

    lines = web.get(f"{site.url}/api/players/{player}/duels/").text
    choose(me, (lines * 2).encode("utf-16")).to_contain_text("Records that are right: 4 of 4.")
    report.not_to_contain_text("still sealed", use_inner_text=True)
    choose(me, with_duels([])).to_contain_text("no record to check")


def test_each_bad_record_is_named_and_a_download_that_broke_off_does_not_pass(visit):
    me = visit(path="/fairness/", locale="en")
    bad = [LINE[:99], LINE.replace("328", "329"), json.dumps(EXAMPLE | {"id": "<b>x</b>", "commitment": "0" * 64})]
    choose(me, "\n".join([*bad, LINE]).encode()).to_contain_text("Records that are right: 1 of 4.")
    expect(me.find("#many-verdict")).to_have_attribute("data-good", "false")
    expect(me.find("#faults li")).to_contain_text(["Duel 1: It is not", "given as 329", "Duel 3 (<b>x</b>): The seed"])
    choose(me, with_duels([EXAMPLE] * 3)[:-500]).to_contain_text("cut short")
    expect(me.find("#many-verdict")).to_have_attribute("data-good", "false")


def test_a_large_download_on_one_line_leaves_the_page_responsive_and_another_file_takes_its_place(visit):
    me = visit(path="/fairness/", locale="en")
    me.page.evaluate(NOTE_LONGEST_PAUSE)
    inbox = [{"text": 'a \\"duels": [{,] \\', "duels": [1]}] * 30_000
    large = json.dumps({"account": {}, "inbox": inbox, "duels": [EXAMPLE] * 1000}).encode()
    choose(me, large).to_contain_text("Records that are right: 1000 of 1000.", timeout=120_000)
    assert me.page.evaluate("longestPause < (performance.now() - began) / 2")
    choose(me, large).to_contain_text("Checking")
    choose(me, f"{LINE}\n{LINE}".encode()).to_contain_text("Records that are right: 2 of 2.")
