from playwright.sync_api import expect


def test_an_upload_past_the_size_of_one_message_is_studied(lab):
    remark = "x" * 60_000  # 200 of these make 12 MB
    rows = [f"{i / 7},{i * 37 % 200},{remark},{'<b>$low$' if i < 100 else 'high'}\n" for i in range(200)]
    data = ("length,$mass$,remark,kind\n" + "".join(rows)).encode()
    with lab.scratch("from knnlib import widgets\nmine = widgets.own_data()\nmine") as notebook:
        app = notebook.page.locator(".knn-own")
        expect(app).to_contain_text("up to 200 MB")
        app.locator("input[type=file]").set_input_files(
            {"name": "a.csv", "mimeType": "text/csv", "buffer": data}
        )
        expect(app).to_contain_text("a.csv: 200 rows, 2 features")
        app.get_by_label("$mass$").uncheck()
        app.get_by_label("$mass$").press("b")  # Jupyter's key for a new cell
        expect(app).to_contain_text("a.csv: 200 rows, 1 feature,")
        app.get_by_role("button", name="Run the study").click()
        expect(app).to_contain_text("Test accuracy")
        assert notebook.cell_types() == ["code"]
        repeated = notebook.evaluate("exec(mine.code)")
        expect(app).to_contain_text(repeated)
        app.get_by_role("tab", name="New row").click()
        app.get_by_role("textbox").fill("2,5")
        app.get_by_role("textbox").press("Enter")
        expect(app).to_contain_text("Prediction: <b>$low$")
    assert (lab.folder / "uploads" / "a.csv").read_bytes() == data
